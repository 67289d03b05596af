/* The folder that a command writes to. */
#ifndef COMMAND_LOCKED_FOLDER_H
#define COMMAND_LOCKED_FOLDER_H

#include <errno.h>
#include <fcntl.h>
#include <shoal/host.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Makes it, with its parents, and keeps other commands out until the caller closes the descriptor, which is -1 after a
 * failure. Those whose lock is `shared` let each other in. A file system without locks keeps none out. */
static inline shoal_status locked_folder_open(shoal_instance *self, const char *folder, bool shared, int *descriptor)
{
    char *path = shoal_instance_format(self, "%s/", folder);
    int error = *folder ? 0 : ENOENT;
    for (char *slash = path; !error && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        error = access(path, F_OK) == 0 || mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
    }
    *descriptor = error || access(path, W_OK) != 0 ? -1 : open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*descriptor < 0) {
        return shoal_refuse(self, NULL, "cannot write to the folder \"%s\": %s; choose another with --out", folder,
                            strerror(error ? error : errno));
    }
    if (flock(*descriptor, (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(*descriptor);
        *descriptor = -1;
        shoal_instance_mark_folder_taken(self);
        return shoal_refuse(self, NULL, "another command is writing to %s; wait for it, or choose another --out",
                            folder);
    }
    return SHOAL_OK;
}

#endif
