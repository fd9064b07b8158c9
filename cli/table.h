/* The table that `pith run` prints, a row as each result arrives. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include <jansson.h>

void print_table_heading(void);

/* Takes what result_json made. */
void print_table_row(json_t *entry);

#endif
