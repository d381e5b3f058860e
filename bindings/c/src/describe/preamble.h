/* Fulcrum, a 2D rigid-body physics engine. This file is generated from the tables in bindings/c/src.
 *
 * - Every function returns an f2d_Status, and gives its result through its last parameter. One that fails changes
 *   nothing, and f2d_last_error names the cause.
 * - Ids are passed by value. One that is all zero names nothing, and one whose object is gone is an error.
 * - Begin each definition with its f2d_default_ function, also one that is to be filled in. Later versions may add fields.
 * - Each world, shape, outline and snapshot that you are given is yours to destroy.
 * - An array that you are given lasts until the same function is next called on that thread. Yours are only read.
 * - Any thread may use any world. A call that would have to wait for another gets F2D_STATUS_BUSY.
 * - A callback must return: it may not throw or jump out.
 * - Angles are radians. Lengths are meters, unless a world's units_per_meter says otherwise.
 */

#ifndef FULCRUM2D_H
#define FULCRUM2D_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Why the last call on this thread that failed did so. The text lasts until the next one fails. */
const char *f2d_last_error(void);

/** Whether two ids of one type name the same thing. Both must be variables or fields. */
#define F2D_SAME_ID(a, b) (memcmp(&(a), &(b), sizeof(a)) == 0)
