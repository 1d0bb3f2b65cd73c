/* A data set as a folder of CSV files and a data.yaml, which tw_data_read reads back equal. */
#ifndef TW_IO_DATA_WRITE_H
#define TW_IO_DATA_WRITE_H

#include "data/data.h"
#include "io/formats.h"

/* Writes all that the data hold; each group gets a folder within. The folder appears whole or not at all,
 * and one that already holds files is refused. A network with structural values is written as matrices.
 * The ties are in edge lists, or in graph files if `format` is one. */
tw_status tw_data_write(const char *folder, const tw_data *data, tw_format format, tw_error *err);

/* Fails as tw_data_write would for a bad folder, and changes nothing: for use before long work. */
tw_status tw_data_check_folder(const char *folder, tw_error *err);

#endif
