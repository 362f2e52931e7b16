// The vertex stage of a fragment shader that comes alone. It takes that shader's #version, so it
// keeps to what all versions have.
#if __VERSION__ < 130
#define GP_IN attribute
#define GP_OUT varying
#else
#define GP_IN in
#define GP_OUT out
#endif

// Not the inputs' own names, which the fragment stage may declare with another precision.
uniform mat4 gp_model;
uniform mat4 gp_view_projection;

GP_IN vec3 gp_vertex_position;
GP_IN vec3 gp_vertex_normal;
GP_IN vec4 gp_vertex_tangent;
GP_IN vec2 gp_vertex_uv;
GP_IN vec2 gp_vertex_uv2;
GP_IN vec4 gp_vertex_color;
GP_IN mat4 gp_vertex_instance;
GP_IN vec4 gp_vertex_instance_color;
GP_IN vec4 gp_vertex_instance_custom;

$outputs

void main() {
    mat4 gp_world = gp_model * gp_vertex_instance;
    vec3 gp_x = gp_world[0].xyz, gp_y = gp_world[1].xyz, gp_z = gp_world[2].xyz;
    // The cofactors are the inverse transpose times the determinant.
    mat3 gp_cofactors = mat3(cross(gp_y, gp_z), cross(gp_z, gp_x), cross(gp_x, gp_y));
    float gp_handedness = dot(gp_x, gp_cofactors[0]) < 0.0 ? -1.0 : 1.0;

    // All are vec4, so that a constructor cuts each down to the type of the input.
    vec4 gp_position = gp_world * vec4(gp_vertex_position, 1.0);
    vec4 gp_normal = vec4(normalize(gp_cofactors * gp_vertex_normal) * gp_handedness, 0.0);
    vec4 gp_tangent = vec4(
        normalize(mat3(gp_x, gp_y, gp_z) * gp_vertex_tangent.xyz),
        gp_vertex_tangent.w * gp_handedness);
    vec4 gp_uv = vec4(gp_vertex_uv, 0.0, 1.0);
    vec4 gp_uv2 = vec4(gp_vertex_uv2, 0.0, 1.0);
    vec4 gp_color = gp_vertex_color;
    vec4 gp_instance_color = gp_vertex_instance_color;
    vec4 gp_instance_custom = gp_vertex_instance_custom;

    $assignments
    gl_Position = gp_view_projection * gp_position;
}
