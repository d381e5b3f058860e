/* Assertions for the tests, which name the line that fails. */

#ifndef EXPECT_H
#define EXPECT_H

#include <fulcrum2d.h>
#include <stdio.h>
#include <stdlib.h>

static inline void expect(bool holds, const char *text, int line) {
    if (!holds) {
        (void)fprintf(stderr, "line %d: %s\nThe last error: %s\n", line, text, f2d_last_error());
        exit(EXIT_FAILURE);
    }
}

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define OK(call) EXPECT((call) == F2D_STATUS_OK)
#define REFUSED(call, status, words) EXPECT((call) == F2D_STATUS_##status && strstr(f2d_last_error(), words) != NULL)

#endif
