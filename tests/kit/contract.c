/* `shoal components --test`: every shipped component passes, and every rule can fail. */
#include "support.h"

#include <glob.h>
#include <libgen.h>

SUITE(contract);

static void build_faulty(const char *flags)
{
    use_this_build();
    write_file(
        "faulty.cfg",
        "abi = 1; summary = \"Damps.\"; requires = [\"water\"];\n"
        "hooks = { create = \"faulty_create\"; save = \"faulty_save\"; restore = \"faulty_restore\"; };\n"
        "callbacks = ({ group = \"solve\"; symbol = \"faulty_count\"; runs = \"once\"; },\n"
        "  { group = \"solve\"; symbol = \"faulty_damp\"; reads = \"hv\"; writes = \"hu\"; keeps_rest = true; });");
    shell(0,
          "$CC -D_GNU_SOURCE -shared -fPIC %s '%s/tests/kit/faulty.c' $(pkg-config --cflags --libs shoal) -o faulty.so",
          flags, SOURCE_DIR);
}

Test(contract, every_shipped_component_keeps_it)
{
    glob_t modules;
    cr_assert_eq(glob(BUILD_DIR "/.libs/shoal-components/*.so", 0, NULL, &modules), 0);
    for (size_t k = 0; k < modules.gl_pathc; k++) {
        const char *file = basename(modules.gl_pathv[k]);
        assert_holds(shoal(0, "components --test %.*s", (int)strlen(file) - 3, file), "keeps the contract");
    }
    globfree(&modules);
    cr_assert_str_eq(shell(0, "ls"), "");
}

Test(contract, each_fault_breaks_its_own_rule_and_no_other)
{
    static const char *const faults[][3] = {
        {"-DWITH_EXPORT", "manifest and module agree", "exports forgotten"},
        {"-Dfaulty_save=faulty_safe", "manifest and module agree", "has no symbol faulty_save"},
        {"-DWITH_GLOBAL", "the module has no writable globals", "calls is a writable"},
        {"-s", "the module has no writable globals", "is stripped"},
        {"-DFAULT='\"crash\"'", "it runs in a small case", "faulty crashed"},
        {"-DFAULT='\"exit\"'", "it runs in a small case", "ended the process"},
        {"-DFAULT='\"field\"'", "it runs in a small case", "a field that is NULL"},
        {"-DFAULT='\"service\"'", "it runs in a small case", "add it to `requires`"},
        {"-DFAULT='\"option\"'", "it touches only", "asks for the option \"dept\""},
        {"-DFAULT='\"read\"'", "it touches only", "faulty_damp reads the field bed"},
        {"-DFAULT='\"cast\"'", "it touches only", "faulty_damp writes the field hv"},
        {"-DFAULT='\"forgetful\"'", "save and restore", "differs after a stop"},
        {"-DFAULT='\"tiles\"'", "threads and tile size", "differs with tiles of 16 x 8"},
        {"-DFAULT='\"restless\"'", "threads and tile size", "declare keeps_rest only"},
        {"-DFAULT='\"shared\"'", "two instances", "while another instance runs"},
    };
    build_faulty("");
    assert_holds(shoal(0, "components --components . --test faulty"), "faulty keeps the contract");
    for (size_t k = 0; k < COUNT(faults); k++) {
        build_faulty(faults[k][0]);
        const char *report = shoal(1, "components --components . --test faulty");
        assert_holds(report, format("FAILED  %s", faults[k][1]));
        assert_holds(report, faults[k][2]);
        assert_holds(report, strstr(faults[k][2], "no symbol") ? "breaks 2 rules" : "breaks 1 rule");
    }
}

Test(contract, a_run_warns_of_a_module_that_was_rebuilt)
{
    const char *run =
        "run '" SOURCE_DIR "/configs/dam_break.cfg' --components . --set 'groups.solve=[\"fwave\", \"faulty\"]'";
    build_faulty("");
    shoal(0, "%s", run);
    cr_assert_null(strstr(shoal(0, "%s", run), "warning"));
    build_faulty("-DFAULT='\"tiles\"'");
    assert_holds(shoal(0, "%s", run), "faulty.so is not the module that wrote out/dam_break");
}

Test(contract, takes_the_users_settings)
{
    assert_holds(shoal(0, "components --test fwave --set fwave.order=1 --set time.end=300"), "keeps the contract");
    assert_holds(shoal(1, "components --test fwave --set fwave.order=3"), "3 is out of range");
    assert_holds(shoal(1, "components --test fwave --set time.end=1"), "ends before it can be stopped");
    assert_holds(shoal(2, "components --test fwav"), "did you mean");
}
