/* `relay FROM STEPS TO` steps a snapshot on, saves it, and prints its hash. */

#include "expect.h"

#include <inttypes.h>

int main(int count, char **arguments) {
    EXPECT(count == 4);
    static uint8_t bytes[1 << 24];
    FILE *file = fopen(arguments[1], "rb");
    EXPECT(file != NULL);
    f2d_ByteArray saved = {bytes, fread(bytes, 1, sizeof bytes, file)};
    EXPECT(fclose(file) == 0);

    f2d_WorldDef def = f2d_default_world_def();
    f2d_WorldId world;
    f2d_SnapshotId snapshot;
    OK(f2d_world_create(&def, &world));
    OK(f2d_snapshot_from_bytes(saved, &snapshot));
    OK(f2d_world_restore(world, snapshot));
    for (long left = strtol(arguments[2], NULL, 10); left > 0; left--) {
        OK(f2d_world_step(world, 1.0F / 60));
    }
    OK(f2d_world_snapshot_into(world, snapshot));
    OK(f2d_snapshot_to_bytes(snapshot, &saved));

    file = fopen(arguments[3], "wb");
    EXPECT(file != NULL && fwrite(saved.items, 1, saved.count, file) == saved.count && fclose(file) == 0);
    uint64_t hash = 0;
    OK(f2d_world_state_hash(world, &hash));
    printf("%016" PRIx64 "\n", hash);
    OK(f2d_snapshot_destroy(snapshot));
    OK(f2d_world_destroy(world));
    return EXIT_SUCCESS;
}
