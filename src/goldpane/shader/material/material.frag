#version 330 core
$defines

uniform mat4 u_view;
uniform mat4 u_projection;
uniform vec3 u_sun_direction;
uniform vec3 u_sun_color;
uniform vec3 u_ambient;

uniform vec4 base_color;
uniform float metallic;
uniform float roughness;
uniform float normal_scale;
uniform float occlusion_strength;
uniform vec3 emission;
uniform float alpha_cutoff;

#define SLOT(name) \
    uniform sampler2D name##_texture; uniform mat3 name##_uv_transform; uniform int name##_uv_set
#define TEXEL(name) \
    texture(name##_texture, (name##_uv_transform * vec3(name##_uv_set == 0 ? uvs.xy : uvs.zw, 1.0)).xy)
SLOT(base);
SLOT(metallic_roughness);
SLOT(normal);
SLOT(occlusion);
SLOT(emission);

in vec3 position;
in vec3 normal;
in vec3 tangent;
in vec3 bitangent;
in vec4 uvs;
in vec4 tint;

out vec4 color;

vec3 surface_normal() {
    vec3 n = normalize(normal);
#ifdef NORMAL_TEXTURE
    vec3 bump = (TEXEL(normal).xyz * 2.0 - 1.0) * vec3(normal_scale, normal_scale, 1.0);
    n = normalize(mat3(normalize(tangent), normalize(bitangent), n) * bump);
#endif
    return gl_FrontFacing ? n : -n;
}

// GGX with Hammon's approximation of Smith's visibility and Schlick's Fresnel term, times pi.
vec3 specular(vec3 n, vec3 l, vec3 v, vec3 f0, float metal, float alpha) {
    vec3 h = normalize(l + v);
    float n_l = max(dot(n, l), 0.0), n_v = max(dot(n, v), 1e-4), n_h = clamp(dot(n, h), 0.0, 1.0);
    float k = alpha / max(1.0 - n_h * n_h + n_h * n_h * alpha * alpha, 1e-8);
    float visibility = 0.5 / max(mix(2.0 * n_l * n_v, n_l + n_v, alpha), 1e-8);
    float f90 = clamp(dot(f0, vec3(16.5)), metal, 1.0);
    vec3 fresnel = f0 + (f90 - f0) * pow(1.0 - clamp(dot(l, h), 0.0, 1.0), 5.0);
    return k * k * visibility * fresnel * n_l;
}

vec3 lit(vec3 albedo) {
    vec2 metal_rough = vec2(metallic, roughness);
#ifdef METALLIC_ROUGHNESS_TEXTURE
    metal_rough *= TEXEL(metallic_roughness).bg;
#endif
    vec3 ambient = u_ambient;
#ifdef OCCLUSION_TEXTURE
    ambient *= mix(1.0, TEXEL(occlusion).r, occlusion_strength);
#endif
    vec3 glow = emission;
#ifdef EMISSION_TEXTURE
    glow *= TEXEL(emission).rgb;
#endif
    vec3 n = surface_normal();
    vec3 l = -(mat3(u_view) * u_sun_direction);
    vec3 v = normalize(-position);
    float metal = metal_rough.x;
    vec3 f0 = mix(vec3(0.04), albedo, metal);
    vec3 diffuse = albedo * (1.0 - metal) * (ambient + u_sun_color * max(dot(n, l), 0.0));
    return glow + diffuse + u_sun_color * specular(n, l, v, f0, metal, metal_rough.y * metal_rough.y);
}

void main() {
    color = base_color * tint;
#ifdef BASE_TEXTURE
    color *= TEXEL(base);
#endif
#ifndef UNLIT
    color.rgb = lit(color.rgb);
#endif
#ifdef ALPHA_MASK
    if (color.a < alpha_cutoff) {
        discard;
    }
#endif
#ifndef ALPHA_BLEND
    color.a = 1.0;
#endif
}
