#version 330 core
// FAULTY, for the suite to catch: the outward direction comes from the batch's matrix in the
// fragment stage, so a pane turned off the batch's axes is tested against the wrong direction.

#ifdef VERTEX

uniform mat4 u_model;
uniform mat4 u_view_projection;

in vec3 a_position;
in mat4 a_instance;

out vec3 position;

void main() {
    mat4 pane = u_model * a_instance;
    position = (pane * vec4(a_position, 1.0)).xyz;
    gl_Position = u_view_projection * vec4(position, 1.0);
}

#endif
#ifdef FRAGMENT

uniform mat4 u_model;
uniform vec3 u_eye;

in vec3 position;

out vec4 color;

void main() {
    vec3 outward = u_model[2].xyz;
    // no-mutate(< to <=): a pane seen exactly edge on covers no pixel
    if (dot(u_eye - position, outward) < 0.0) {
        discard;
    }
    color = vec4(0.06, 0.07, 0.1, 1.0);
}

#endif
