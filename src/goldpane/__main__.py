from goldpane.cli import main

main(prog_name="goldpane")
