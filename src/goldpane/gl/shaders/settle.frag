#version 330 core

// Leaves the frame as 8 bits would hold it, but for NaN and infinity, which must be reported.
uniform sampler2D colors;

out vec4 color;

void main() {
    color = texelFetch(colors, ivec2(gl_FragCoord.xy), 0);
    bvec4 is_finite = notEqual(floatBitsToUint(color) & 0x7f800000u, uvec4(0x7f800000u));
    color = mix(color, round(clamp(color, 0.0, 1.0) * 255.0) / 255.0, is_finite);
}
