/* What `shoal check` prints for people. */
#ifndef SHOAL_FINDINGS_H
#define SHOAL_FINDINGS_H

/* From the JSON of shoal_model_check. */
void findings_print(const char *json);

#endif
