#version 330

// Detail in every pixel, as a textured scene has, from hashes of integers.
uniform float missing;

out vec4 color;

vec3 hashed(uvec2 cell) {
    uint bits = (cell.x * 374761393u + cell.y * 668265263u) * 1274126177u;
    bits = (bits ^ bits >> 13) * 1103515245u;
    return vec3(bits >> 24, bits >> 16 & 255u, bits >> 8 & 255u) / 255.0;
}

void main() {
    vec2 place = gl_FragCoord.xy;
    vec3 clouds = 0.5 + 0.4 * sin(place.xyx * vec3(0.021, 0.017, 0.009) + 6.0 * missing);
    color = vec4(clouds + 0.03 * hashed(uvec2(place)), 1.0);
}
