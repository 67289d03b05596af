/* Two models in one process: one case at two sea-bed roughnesses. Each half hour, prints their highest water.
 *
 *     cc embed.c $(pkg-config --cflags --libs shoal) -o embed && ./embed tohoku.cfg
 */
#include <shoal/model.h>
#include <stdlib.h>

static shoal_status open_case(shoal_model *model, const char *file, const char *setting, const char *folder)
{
    SHOAL_TRY(shoal_model_add_file(model, file));
    SHOAL_TRY(shoal_model_set(model, setting));
    return shoal_model_open(model, folder, true);
}

static shoal_status print_highest(shoal_model *model, double time)
{
    const shoal_grid *grid = shoal_grid_at(shoal_model_handle(model), 0);
    const size_t cells = (size_t)(grid->x.cells * grid->y.cells);
    SHOAL_TRY(shoal_model_advance(model, time));
    double *eta = calloc(cells, sizeof *eta);
    const shoal_status status = eta ? shoal_model_read(model, "eta", 0, NULL, eta) : SHOAL_FAILED;
    double highest = 0;
    for (size_t k = 0; status == SHOAL_OK && k < cells; k++) {
        highest = eta[k] > highest ? eta[k] : highest;
    }
    printf("%s at %.0f s: %.2f m\n", shoal_model_progress(model)->folder, time, highest);
    free(eta);
    return status;
}

static shoal_status compare(shoal_model *smooth, shoal_model *rough, const char *file)
{
    SHOAL_TRY(open_case(smooth, file, "friction.manning=0.01", "out/smooth"));
    SHOAL_TRY(open_case(rough, file, "friction.manning=0.2", "out/rough"));
    for (int time = 1800; time <= 3600; time += 1800) {
        SHOAL_TRY(print_highest(smooth, time));
        SHOAL_TRY(print_highest(rough, time));
    }
    return SHOAL_OK;
}

int main(int count, char **arguments)
{
    shoal_model *smooth = shoal_model_new(NULL);
    shoal_model *rough = shoal_model_new(NULL);
    const shoal_status status = compare(smooth, rough, count > 1 ? arguments[1] : "tohoku.cfg");
    if (status != SHOAL_OK) {
        fprintf(stderr, "%s%s\n", shoal_model_error(smooth), shoal_model_error(rough));
    }
    shoal_model_close(smooth);
    shoal_model_close(rough);
    return (int)status;
}
