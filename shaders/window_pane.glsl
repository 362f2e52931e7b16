#version 330 core
// The dark pane of air behind a window, which hides the room from outside and is not seen from
// inside. A building's panes are one batch, and each looks out along its own +Z.

#ifdef VERTEX

uniform mat4 u_model;
uniform mat4 u_view_projection;

in vec3 a_position;
in mat4 a_instance;

out vec3 position;
flat out vec3 outward; // no-mutate(qualifier): all corners of a pane give the same direction

void main() {
    // Only this stage knows the instance. In the fragment stage, u_model is the whole batch's.
    mat4 pane = u_model * a_instance;
    outward = pane[2].xyz;
    position = (pane * vec4(a_position, 1.0)).xyz;
    gl_Position = u_view_projection * vec4(position, 1.0);
}

#endif
#ifdef FRAGMENT

uniform vec3 u_eye;

in vec3 position;
flat in vec3 outward;

out vec4 color;

void main() {
    // no-mutate(< to <=): a pane seen exactly edge on covers no pixel
    if (dot(u_eye - position, outward) < 0.0) {
        discard;
    }
    color = vec4(0.06, 0.07, 0.1, 1.0);
}

#endif
