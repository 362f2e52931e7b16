#version 330 core
// Godot's language has the functions of GLSL 4.5.
#extension GL_ARB_derivative_control : enable
#extension GL_ARB_gpu_shader5 : enable
#extension GL_ARB_shading_language_420pack : enable
#extension GL_ARB_shading_language_packing : enable
#extension GL_ARB_texture_cube_map_array : enable
#extension GL_ARB_texture_gather : enable
#extension GL_ARB_texture_query_levels : enable
#extension GL_ARB_texture_query_lod : enable

uniform float u_time;
uniform vec2 u_resolution;

#define TIME u_time
const float PI = 3.14159265358979;
const float TAU = 6.28318530717959;
const float E = 2.71828182845905;

#include "arithmetic.glsl"
