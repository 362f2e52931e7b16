uniform sampler2D TEXTURE;

in vec3 a_position;

out vec2 v_position;
out vec2 v_uv;
out vec4 v_color;

#pragma shader

void main() {
    VERTEX_ID = gl_VertexID;
    UV = a_position.xy;
    VERTEX = UV * u_resolution;
    COLOR = vec4(1.0);
    POINT_SIZE = 1.0;
    TEXTURE_PIXEL_SIZE = 1.0 / vec2(textureSize(TEXTURE, 0));
    MODEL_MATRIX = CANVAS_MATRIX = SCREEN_MATRIX = mat4(1.0);
    SCREEN_MATRIX[0].x = 2.0 / u_resolution.x;
    SCREEN_MATRIX[1].y = 2.0 / u_resolution.y;
    SCREEN_MATRIX[3].xy = vec2(-1.0);

    gdf_vertex();

    v_position = VERTEX;
    v_uv = UV;
    v_color = COLOR;
    gl_Position = SCREEN_MATRIX * vec4(VERTEX, 0.0, 1.0);
}
