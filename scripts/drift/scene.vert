#version 330
uniform mat4 model, view_projection;
uniform vec2 nudge;  // in clip space
in vec3 position, normal;
in vec2 uv;
out vec3 v_normal, v_world;
out vec2 v_uv;

void main() {
    vec4 world = model * vec4(position, 1.0);
    v_world = world.xyz;
    v_normal = transpose(inverse(mat3(model))) * normal;
    v_uv = uv;
    gl_Position = view_projection * world;
    gl_Position.xy += nudge * gl_Position.w;
}
