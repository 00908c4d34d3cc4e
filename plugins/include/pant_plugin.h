/* The interface between pant and a plugin. docs/plugins.md explains it, and docs/schemas has the
 * JSON Schemas of the three messages. SPDX-License-Identifier: BSD-3-Clause */
#ifndef PANT_PLUGIN_H
#define PANT_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#define PANT_ABI_VERSION 1
#define PANT_IR_VERSION 1

#ifdef _WIN32
#define PANT_EXPORT __declspec(dllexport)
#else
#define PANT_EXPORT __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* UTF-8 JSON, with no NUL at its end. */
typedef struct PantBytes {
    const uint8_t *data;
    size_t length;
} PantBytes;

/* Later versions of pant only add fields at the end. No two calls overlap, but they may come from
 * different threads. */
typedef struct PantPlugin {
    uint32_t abi_version; /* PANT_ABI_VERSION */
    uint32_t size;        /* sizeof(PantPlugin) */
    uint32_t ir_version;  /* PANT_IR_VERSION */
    /* The plugin's name, description, stage and options. */
    PantBytes (*describe)(void);
    /* Answers a request, which belongs to pant and is only valid during the call. */
    PantBytes (*run)(PantBytes request);
    /* Called once on each result of `describe` and `run` whose data is not NULL. */
    void (*release)(PantBytes bytes);
} PantPlugin;

/* The one symbol that a plugin exports. Its result must stay valid. */
PANT_EXPORT const PantPlugin *pant_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
