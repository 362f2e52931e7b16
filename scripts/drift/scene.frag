#version 330
const int PLAIN = 0, TEXTURED = 1, CUT_OUT = 2, STRIPED = 3, TOON = 4, UNLIT = 5, RIPPLED = 6;
const int MARCHED = 7, SMOKE = 8;
uniform int surface;
uniform vec4 color;
uniform vec3 eye, tint;
uniform float repeats, exposure;
uniform sampler2D picture;
in vec3 v_normal, v_world;
in vec2 v_uv;
out vec4 result;

float blobs(vec3 at) {
    float lump = length(mod(at, 2.0) - 1.0) - 0.45 + 0.05 * sin(at.x * 9.0) * sin(at.y * 7.0);
    return min(lump, at.y + 0.8);
}

// Shaded by the number of steps too, as such shaders often are.
vec3 marched(vec2 uv) {
    vec3 at = eye * 0.05, direction = normalize(vec3(uv - 0.5, -0.8));
    vec2 e = vec2(0.001, 0.0);
    int steps = 0;
    for (; steps < 32 && blobs(at) > 0.002; steps++) at += direction * blobs(at);
    vec3 slope = vec3(blobs(at + e.xyy), blobs(at + e.yxy), blobs(at + e.yyx)) - blobs(at);
    return (0.6 + 0.4 * normalize(slope)) * (1.0 - float(steps) / 32.0);
}

void main() {
    vec2 uv = v_uv * repeats;
    vec3 albedo = color.rgb, normal = normalize(v_normal), sun = normalize(vec3(0.5, 0.8, 0.4));
    if (surface == TEXTURED) albedo *= texture(picture, uv).rgb;
    if (surface == CUT_OUT && length(fract(uv * 3.0) - 0.5) < 0.35) discard;
    if (surface == STRIPED) albedo *= 0.3 + 0.7 * step(0.5, fract(uv.x * 3.1 + sin(uv.y * 5.0)));
    if (surface == RIPPLED) normal = normalize(normal + 0.3 * sin(v_world.zxy * 17.0));
    float diffuse = max(dot(normal, sun), 0.0);
    if (surface == TOON) diffuse = floor(diffuse * 4.0) / 4.0;
    float gloss = pow(max(dot(normal, normalize(sun + normalize(eye - v_world))), 0.0), 60.0);
    vec3 light = surface == UNLIT ? albedo : albedo * (0.2 + 0.75 * diffuse) + 0.3 * gloss;
    if (surface == MARCHED) light = albedo * marched(v_uv);
    result = vec4(pow(light * exposure, vec3(1.0 / 2.2)) * tint, color.a);
    if (surface == SMOKE) result.a *= smoothstep(0.5, 0.0, length(v_uv - 0.5));
}
