/* A test's folder, files and memory. */
#include "support.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void check_near(const char *file, int line, const char *what, double found, double wanted, double tolerance)
{
    cr_assert(fabs(found - wanted) <= tolerance, "%s:%d: %s is %.10g, not within %g of %.10g", file, line, what, found,
              tolerance, wanted);
}

void check_holds(const char *file, int line, const char *text, const char *words)
{
    cr_assert(strstr(text, words), "%s:%d: \"%s\" is not in: %s", file, line, words, text);
}

void enter_scratch(void)
{
    const char *temporary = getenv("TMPDIR");
    char *folder = format("%s/shoal-test-XXXXXX", temporary ? temporary : "/tmp");
    cr_assert(mkdtemp(folder) && chdir(folder) == 0 && setenv("TMPDIR", folder, 1) == 0);
    unsetenv("SHOAL_COMPONENTS");
    unsetenv("SHOAL_ISA");
    unsetenv("MAKEFLAGS");
    unsetenv("BXFI_MAP"); /* a Criterion program that a test starts would take itself for that test */
    setenv("CC", "cc", 0);
}

void enter_with_leaks(void)
{
    enter_scratch();
    setenv("ASAN_OPTIONS", format("%s:detect_leaks=0", getenv("ASAN_OPTIONS") ? getenv("ASAN_OPTIONS") : ""), 1);
}

void leave_scratch(void)
{
    shell(0, "rm -rf \"$TMPDIR\"");
}

void *test_memory(size_t size)
{
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(memory, MAP_FAILED);
    return memory;
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *text = test_memory(size);
    va_start(arguments, pattern);
    vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

char *as_json(const char *text)
{
    char *json = format("%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return json;
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

char *read_file(const char *path)
{
    struct stat about = {0};
    FILE *file = fopen(path, "r");
    cr_assert(file && stat(path, &about) == 0, "cannot read %s", path);
    char *text = test_memory((size_t)about.st_size);
    cr_assert_eq(fread(text, 1, (size_t)about.st_size, file), (size_t)about.st_size);
    fclose(file);
    return text;
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* Knuth's MMIX generator. */
double draw(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * ldexp((double)(*seed >> 11), -53);
}

int count_in(const char *text, const char *words)
{
    int count = 0;
    for (; (text = strstr(text, words)); text++) {
        count++;
    }
    return count;
}

void add_probe(const char *name, const char *manifest)
{
    shell(0, "mkdir -p parts && ln -sf '%s/tests/support/.libs/probe.so' parts/%s.so", BUILD_DIR, name);
    write_file(format("parts/%s.cfg", name), format("abi = 1; summary = \"A probe.\";\n%s", manifest));
    setenv("SHOAL_COMPONENTS", "parts", 1);
}
