#include "plugin/loader.h"

#include "base/checksum.h"
#include "config/parse.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gelf.h>
#include <libgen.h>
#include <link.h>
#include <ltdl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A solver has the sweep compiled into it, and the sweeps of earlier ABIs give wrong results. */
enum { OLDEST_SWEEP_ABI = 2 };

typedef struct {
    const char *name, *version; /* the second may be NULL */
} import;

/* What a module's dynamic symbol table tells before any of its code runs. */
typedef struct {
    int abi;        /* 0 if the module does not say */
    bool has_sweep; /* it defines the launches that SHOAL_SOLVER does */
    import *imports;
    int import_count;
} module_facts;

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) > strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* The contents of the first section of a type, or NULL. */
static Elf_Data *find_section(Elf *file, unsigned type, GElf_Shdr *header)
{
    Elf_Scn *section = elf_nextscn(file, NULL);
    while (section && !(gelf_getshdr(section, header) && header->sh_type == type)) {
        section = elf_nextscn(file, section);
    }
    return elf_getdata(section, NULL);
}

/* The initial value of an int that the module defines, or 0. */
static int read_int(Elf *file, const GElf_Sym *symbol)
{
    Elf_Scn *section = elf_getscn(file, symbol->st_shndx);
    const Elf_Data *data = elf_getdata(section, NULL);
    GElf_Shdr header;
    int value = 0;
    if (data && data->d_buf && data->d_size >= sizeof value && gelf_getshdr(section, &header) &&
        symbol->st_value - header.sh_addr <= data->d_size - sizeof value) {
        memcpy(&value, (const char *)data->d_buf + (symbol->st_value - header.sh_addr), sizeof value);
    }
    return value;
}

/* The name of a version that the module needs, or NULL. */
static const char *version_name(arena *memory, Elf *file, GElf_Versym version)
{
    GElf_Shdr header = {0};
    Elf_Data *needs = find_section(file, SHT_GNU_verneed, &header);
    GElf_Verneed library = {.vn_next = 1};
    for (int at = 0; library.vn_next && gelf_getverneed(needs, at, &library); at += (int)library.vn_next) {
        GElf_Vernaux one = {.vna_next = 1};
        for (int in = at + (int)library.vn_aux; one.vna_next && gelf_getvernaux(needs, in, &one);
             in += (int)one.vna_next) {
            const char *name = elf_strptr(file, header.sh_link, one.vna_name);
            if (name && one.vna_other == version) {
                return arena_format(memory, "%s", name);
            }
        }
    }
    return NULL;
}

static module_facts read_symbols(arena *memory, Elf *file)
{
    module_facts facts = {0};
    GElf_Shdr header = {0};
    Elf_Data *versions = find_section(file, SHT_GNU_versym, &header);
    Elf_Data *symbols = find_section(file, SHT_DYNSYM, &header);
    bool launches_step = false;
    bool launches_limit = false;
    GElf_Sym symbol;
    for (int k = 1; gelf_getsym(symbols, k, &symbol); k++) {
        const char *name = elf_strptr(file, header.sh_link, symbol.st_name);
        GElf_Versym version = VER_NDX_GLOBAL;
        gelf_getversym(versions, k, &version);
        if (name && symbol.st_shndx != SHN_UNDEF) {
            facts.abi = strcmp(name, "shoal_module_abi") == 0 ? read_int(file, &symbol) : facts.abi;
            launches_step |= ends_with(name, "_launch_step");
            launches_limit |= ends_with(name, "_launch_limit");
        } else if (name && GELF_ST_BIND(symbol.st_info) == STB_GLOBAL) {
            const import needed = {arena_format(memory, "%s", name), version_name(memory, file, version)};
            ARENA_APPEND(memory, facts.imports, facts.import_count, needed);
        }
    }
    facts.has_sweep = launches_step && launches_limit;
    return facts;
}

/* A file that is no module has no facts. Loading it then tells what is wrong. */
static module_facts inspect(arena *memory, const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    elf_version(EV_CURRENT);
    Elf *file = elf_begin(descriptor, ELF_C_READ, NULL);
    const module_facts facts = read_symbols(memory, file);
    elf_end(file);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return facts;
}

static shoal_status refuse_missing(context *ctx, const component *entry, const char *path, const shoal_value *where)
{
    const char *package = shoal_value_text(entry->manifest, "package");
    if (package) {
        return REFUSE(ctx, where, "this Shoal was built without the component %s; install %s, and build Shoal again",
                      entry->name, package);
    }
    return REFUSE(ctx, where, "the component %s has a manifest but no module, %s; build it, with `make` in its folder",
                  entry->name, path);
}

static shoal_status check_abi(context *ctx, const component *entry, module_facts facts, const shoal_value *where)
{
    if (facts.abi > SHOAL_ABI) {
        return registry_refuse_abi(ctx, entry, where, facts.abi);
    }
    if (facts.abi < OLDEST_SWEEP_ABI && facts.has_sweep && component_provision(entry, "solver")) {
        return REFUSE(ctx, where,
                      "the solver %s was built with Shoal 1.0.0, whose sweep is compiled into it and goes wrong on "
                      "rough, steep or high ground; rebuild it from the same source, with `make clean && make` in %s",
                      entry->name, entry->folder);
    }
    return SHOAL_OK;
}

/* Modules are resident, since one that has used OpenMP cannot be unloaded. libltdl therefore stays initialised too. */
static lt_dlhandle open_resident(const char *path)
{
    lt_dladvise advice = NULL;
    if (lt_dlinit() != 0 || lt_dladvise_init(&advice) != 0) {
        return NULL;
    }
    lt_dladvise_local(&advice);
    lt_dladvise_resident(&advice);
    lt_dlhandle module = lt_dlopenadvise(path, advice);
    lt_dladvise_destroy(&advice);
    return module;
}

/* libltdl calls most faults "file not found". The system's loader fails in the same way, and gives the true reason. */
static const char *explain_failure(arena *memory, const char *path)
{
    const char *reason = lt_dlerror();
    return arena_format(memory, "%s", dlopen(path, RTLD_LAZY | RTLD_LOCAL) ? reason : dlerror());
}

/* libltdl binds lazily, so a function that nothing defines would end the process at its first call. It
 * finds only a symbol's newest version, where the C library also keeps older ones. */
static const char *explain_unbound(arena *memory, lt_dlhandle module, module_facts facts)
{
    lt_dlhandle program = lt_dlopen(NULL);
    for (int k = 0; k < facts.import_count; k++) {
        const import needed = facts.imports[k];
        if (!lt_dlsym(module, needed.name) && !lt_dlsym(program, needed.name) &&
            !(needed.version && dlvsym(RTLD_DEFAULT, needed.name, needed.version))) {
            return arena_format(memory, "undefined symbol: %s", needed.name);
        }
    }
    return NULL;
}

static shoal_status load(context *ctx, component *entry, const shoal_value *where)
{
    arena *memory = &ctx->memory;
    const char *path = arena_format(memory, "%s/%s.so", entry->folder, entry->name);
    if (access(path, F_OK) != 0) {
        return refuse_missing(ctx, entry, path, where);
    }
    const module_facts facts = inspect(memory, path);
    SHOAL_TRY(check_abi(ctx, entry, facts, where));
    lt_dlhandle module = open_resident(path);
    const char *reason = module ? explain_unbound(memory, module, facts) : explain_failure(memory, path);
    if (reason) {
        return REFUSE(ctx, where,
                      "the component %s will not load: %s; rebuild it against this Shoal, or install what it lacks",
                      entry->name, reason);
    }
    entry->module = module;
    if (strcmp(entry->origin, "installed") != 0) {
        snprintf(entry->checksum_text, sizeof entry->checksum_text, "%s", checksum_of_file(memory, path));
        entry->checksum = entry->checksum_text;
    }
    return SHOAL_OK;
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat about[2];
    return strcmp(path, other) == 0 || (stat(path, &about[0]) == 0 && stat(other, &about[1]) == 0 &&
                                        about[0].st_dev == about[1].st_dev && about[0].st_ino == about[1].st_ino);
}

static shoal_status check_symbol(context *ctx, const component *entry, const shoal_value *name, bool is_function)
{
    void *symbol = name ? lt_dlsym(entry->module, name->text) : NULL;
    if (name && !symbol) {
        return REFUSE(ctx, name,
                      "the module of %s has no symbol %s; define it with SHOAL_EXPORT, or correct the manifest",
                      entry->name, name->text);
    }
    Dl_info place;
    void *found = NULL;
    const ElfW(Sym) *about = symbol && dladdr1(symbol, &place, &found, RTLD_DL_SYMENT) ? found : NULL;
    if (about && !is_same_file(place.dli_fname, lt_dlgetinfo(entry->module)->filename)) {
        return REFUSE(ctx, name, "%s is in %s, not in the module of %s; correct the manifest", name->text,
                      place.dli_fname, entry->name);
    }
    if (about && (ELF64_ST_TYPE(about->st_info) == STT_OBJECT) == is_function) {
        return REFUSE(ctx, name, "in the module of %s, %s is not a %s; correct the manifest", entry->name, name->text,
                      is_function ? "function" : "table");
    }
    return SHOAL_OK;
}

static shoal_status check_symbols(context *ctx, const component *entry)
{
    static const struct {
        const char *part, *key;
        bool are_functions;
    } places[] = {{"hooks", NULL, true},          {"callbacks", "symbol", true}, {"callbacks", "launch", true},
                  {"callbacks", "windows", true}, {"fields", "view", true},      {"fields", "launch_view", true},
                  {"provides", "symbol", false}};
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        VALUE_EACH (item, value_member(entry->manifest, places[k].part)) {
            SHOAL_TRY(check_symbol(ctx, entry, places[k].key ? value_member(item, places[k].key) : item,
                                   places[k].are_functions));
        }
    }
    return SHOAL_OK;
}

shoal_status loader_open(context *ctx, component *entry, const shoal_value *where)
{
    if (!entry->module) {
        SHOAL_TRY(load(ctx, entry, where));
    }
    SHOAL_TRY(entry->is_checked ? SHOAL_OK : check_symbols(ctx, entry));
    entry->is_checked = true;
    return SHOAL_OK;
}

void loader_bind(const component *entry, const shoal_value *name, void *pointer)
{
    void *symbol = name ? lt_dlsym(entry->module, name->text) : NULL;
    memcpy(pointer, &symbol, sizeof symbol); /* ISO C has no cast from data to function pointers */
}

void loader_close(component *entry)
{
    if (entry->module) {
        lt_dlclose(entry->module); /* drops the reference; the code stays mapped */
    }
}

const char *loader_library_folder(arena *memory)
{
    static const char anchor = 0;
    Dl_info library = {.dli_fname = "."};
    dladdr(&anchor, &library);
    return parse_path(memory, NULL, dirname(arena_format(memory, "%s", library.dli_fname)));
}
