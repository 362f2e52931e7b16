// Built-in functions with their operations in the order that Mesa gives them under Vulkan. Under
// OpenGL it picks another. That changes only the last bit, but noise such as
// fract(sin(dot(cell, k)) * 43758.5) makes a whole new picture of the last bit.

// Gives `x`, in a way that stops the GLSL compiler from regrouping the sum around it.
#define AS_GROUPED(x) uintBitsToFloat(floatBitsToUint(x))
// Gives `x`, in a way that stops work on an interpolated value being moved to the vertex stage.
#define AS_INTERPOLATED(x) max(x, -3.4e38)

float gp_dot(vec2 a, vec2 b) { return dot(a, b); }
float gp_dot(vec3 a, vec3 b) { return AS_GROUPED(dot(a.xy, b.xy)) + AS_GROUPED(a.z * b.z); }
float gp_dot(vec4 a, vec4 b) { return AS_GROUPED(gp_dot(a.xyz, b.xyz)) + AS_GROUPED(a.w * b.w); }

#define FOR_VECTOR(T) \
    float gp_length(T a) { return sqrt(gp_dot(a, a)); } \
    float gp_distance(T a, T b) { return gp_length(a - b); } \
    T gp_normalize(T a) { return a / gp_length(a); } \
    T gp_mix(T a, T b, T share) { return a * (1.0 - share) + b * share; } \
    T gp_mix(T a, T b, float share) { return gp_mix(a, b, T(share)); }
FOR_VECTOR(vec2)
FOR_VECTOR(vec3)
FOR_VECTOR(vec4)
float gp_mix(float a, float b, float share) { return a * (1.0 - share) + b * share; }

// GLSL leaves % undefined below zero, and Mesa's takes the operands for unsigned.
#define FOR_INTEGERS(T) T gp_remainder(T a, T b) { return a - a / b * b; }
FOR_INTEGERS(int)
FOR_INTEGERS(ivec2)
FOR_INTEGERS(ivec3)
FOR_INTEGERS(ivec4)
