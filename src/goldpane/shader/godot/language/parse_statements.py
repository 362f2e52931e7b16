"""The grammar of a function's body."""

from goldpane.shader.godot.language import syntax
from goldpane.shader.godot.language.cursor import PRECISIONS
from goldpane.shader.godot.language.parse_expressions import ExpressionParser
from goldpane.shader.godot.language.tokens import Token


class StatementParser(ExpressionParser):
    def block(self) -> syntax.Block:
        opening = self.expect("{")
        statements = self._statements_until("}")
        self.take()
        return syntax.Block(opening.place, statements)

    def declaration(
        self, written: syntax.WrittenType, name: Token, qualifiers: tuple[str, ...]
    ) -> syntax.Declaration:
        """The rest of a declaration whose type and first name have been read."""
        variables = []
        while True:
            own_type = self.with_brackets(written)
            initial = self.expression() if self.accept("=") else None
            variables.append(syntax.Variable(name.place, name.text, own_type, initial, qualifiers))
            if not self.accept(","):
                self.expect(";")
                return syntax.Declaration(written.place, variables)
            name = self.name("a variable")

    def _statements_until(self, *closing: str) -> list[syntax.Statement]:
        statements = []
        while self.next.text not in closing:
            if self.next.kind == "end":
                raise self.expected("'}'")
            statements.append(self._statement())
        return statements

    def _statement(self) -> syntax.Statement:
        token = self.next
        if token.text == "{":
            return self.block()
        if self.accept(";"):
            return syntax.Block(token.place, [])
        if self._is_at_declaration():
            return self._local_declaration()
        if self.accept("if"):
            condition, then = self._bracketed(), self._statement()
            otherwise = self._statement() if self.accept("else") else None
            return syntax.If(token.place, condition, then, otherwise)
        if self.accept("for"):
            return self._for(token)
        if self.accept("while"):
            return syntax.While(token.place, self._bracketed(), self._statement(), True)
        if self.accept("switch"):
            return self._switch(token)
        statement = self._simple_statement()
        self.expect(";")
        return statement

    def _simple_statement(self) -> syntax.Statement:
        token = self.next
        if self.accept("do"):
            body = self._statement()
            self.expect("while")
            return syntax.While(token.place, self._bracketed(), body, False)
        if self.accept("return", "break", "continue", "discard"):
            has_result = token.text == "return" and self.next.text != ";"
            return syntax.Jump(token.place, token.text, self.expression() if has_result else None)
        expression = self.expression()
        word_follows = self.next.kind == "word" and self.next.place.line == token.place.line
        if isinstance(expression, syntax.Name) and word_follows:
            raise self.unknown_type(token)
        return syntax.Evaluation(token.place, expression)

    def _is_at_declaration(self) -> bool:
        return self.next.text in self.type_names or self.next.text in ("const", *PRECISIONS)

    def _local_declaration(self) -> syntax.Declaration:
        qualifiers = ("const",) if self.accept("const") else ()
        return self.declaration(self.written_type(), self.name("a variable"), qualifiers)

    def _bracketed(self) -> syntax.Expression:
        self.expect("(")
        expression = self.expression()
        self.expect(")")
        return expression

    def _for(self, keyword: Token) -> syntax.For:
        self.expect("(")
        start = None
        if self._is_at_declaration():
            start = self._local_declaration()
        elif not self.accept(";"):
            raise self.next.place.error(
                "a for loop must begin with a declaration, or with nothing",
                "Declare the counter here, as in `for (int i = 0; …)`, or set it before the loop.",
            )
        conditions, steps = self.expressions_until(";"), self.expressions_until(")")
        return syntax.For(keyword.place, start, conditions, steps, self._statement())

    def _switch(self, keyword: Token) -> syntax.Switch:
        subject = self._bracketed()
        self.expect("{")
        cases: list[syntax.Case] = []
        while not (cases and self.accept("}")):
            opening = self.accept("case", "default")
            if opening is None:
                raise self.expected("'case' or 'default'")
            label = self.expression() if opening.text == "case" else None
            self.expect(":")
            body = syntax.Block(opening.place, self._statements_until("case", "default", "}"))
            cases.append(syntax.Case(opening.place, label, body))
        return syntax.Switch(keyword.place, subject, cases)
