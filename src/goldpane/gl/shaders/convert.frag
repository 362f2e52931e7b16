#version 330 core

// Copies the frame from one convention's terms to another's.
uniform sampler2D colors;
uniform sampler2D depths;
uniform bool flip;
uniform bool reverse_depth;
uniform int transfer;  // 1 encodes linear light as sRGB, -1 decodes, 0 copies.

out vec4 color;

vec3 encoded(vec3 c) {
    return mix(1.055 * pow(abs(c), vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
}

vec3 decoded(vec3 c) {
    return mix(pow((abs(c) + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

// By its bits, since a compiler may assume that isnan() is false.
bvec3 is_finite(vec3 c) {
    return notEqual(floatBitsToUint(c) & 0x7f800000u, uvec3(0x7f800000u));
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    if (flip) {
        texel.y = textureSize(colors, 0).y - 1 - texel.y;
    }
    color = texelFetch(colors, texel, 0);
    if (transfer != 0) {
        // pow() may swallow NaN and infinity, which must reach the end to be reported.
        vec3 converted = transfer > 0 ? encoded(color.rgb) : decoded(color.rgb);
        color.rgb = mix(color.rgb, converted, is_finite(color.rgb));
    }
    float depth = texelFetch(depths, texel, 0).r;
    gl_FragDepth = reverse_depth ? 1.0 - depth : depth;
}
