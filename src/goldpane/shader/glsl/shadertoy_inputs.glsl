#extension GL_ARB_shading_language_packing : enable
precision highp float;
precision highp int;
uniform vec3 iResolution;
uniform float iTime;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;
const float iFrameRate = 60.0;
const float iTimeDelta = 1.0 / 60.0;
const float iSampleRate = 44100.0;
#define iFrame int(round(iTime * 60.0))
#define iChannelTime float[4](iTime, iTime, iTime, iTime)
#define GP_SIZE(channel) vec3(textureSize(channel, 0), 1.0)
#define iChannelResolution vec3[4](GP_SIZE(iChannel0), GP_SIZE(iChannel1), GP_SIZE(iChannel2), GP_SIZE(iChannel3))
#define HW_PERFORMANCE 1
