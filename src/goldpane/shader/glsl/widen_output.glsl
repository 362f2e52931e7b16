$qualifiers out highp vec4 gp_color;

// GL leaves undefined the channels that an output lacks.
void main() {
    gp_narrow_main();
    gp_color = vec4($name, $padding);
}
