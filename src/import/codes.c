/* The codes among ties and nominations that the user must explain. */
#include "import/import.h"

enum { MOST_CODES_SHOWN = 8 };

static tw_status note_code(const tw_import *import, const char *code, tw_words *codes)
{
    const bool wanted = codes->count < MOST_CODES_SHOWN && !tw_is_code(*codes, code) &&
                        !tw_is_code(import->missing, code) && !tw_is_code(import->ignore, code);
    return wanted ? tw_printf(import->arena, &codes->items[codes->count++], "%s", code) : TW_OK;
}

static tw_status gather_codes(const tw_import *import, const tw_imported *file, tw_words *codes)
{
    tw_words more = {0};
    TW_CHECK(file->role <= TW_ROLE_MATRIX ? tw_imported_codes(import->arena, file, MOST_CODES_SHOWN, &more)
                                          : TW_OK);
    for (size_t k = 0; k < more.count; k++) {
        TW_CHECK(note_code(import, more.items[k], codes));
    }
    return TW_OK;
}

/* Whom the columns name that the node table lacks. */
static tw_status gather_strangers(const tw_import *import, const tw_imported *file, const tw_family *family,
                                  tw_words *codes)
{
    const tw_imported *nodes = import->nodes;
    tw_nominees nominees;
    TW_CHECK(tw_imported_nominees(import->arena, nodes, nodes->id, &nominees));
    for (size_t cell = 0; cell < (file->sheet.count - 1) * family->count; cell++) {
        TW_CHECK(tw_nominees_split(&nominees, tw_sheet_cell(&file->sheet, 1 + cell / family->count,
                                                            family->columns[cell % family->count])));
        for (size_t k = 0; k < nominees.named.count; k++) {
            const char *text = nominees.named.items[k];
            const bool stranger = tw_nominee_id(&nominees, text) == NULL && !tw_names_nobody(text);
            TW_CHECK(stranger ? note_code(import, text, codes) : TW_OK);
        }
    }
    return TW_OK;
}

tw_status tw_unexplained_codes(const tw_import *import, const tw_imported *file, const tw_family *family,
                               tw_words *out)
{
    *out = (tw_words){0};
    TW_CHECK(TW_NEW(import->arena, out->items, MOST_CODES_SHOWN));
    for (const tw_imported *wave = file; wave < import->files + import->count; wave++) {
        if (tw_imported_are_waves(file, wave)) {
            TW_CHECK(family != NULL ? gather_strangers(import, wave, family, out)
                                    : gather_codes(import, wave, out));
        }
    }
    return TW_OK;
}

/* SIENA's 10 and 11 go with at most a code or two for missing; among more they are ratings. */
bool tw_take_structural_codes(const tw_imported *file, tw_words *codes)
{
    const size_t count = codes->count;
    const size_t structural = (size_t)tw_is_code(*codes, "10") + tw_is_code(*codes, "11");
    if (file->role != TW_ROLE_MATRIX || !file->ids_repeat || structural == 0 || count > structural + 2) {
        return false;
    }
    codes->count = 0;
    for (size_t k = 0; k < count; k++) {
        codes->items[codes->count] = codes->items[k];
        codes->count += !tw_is_one_of(codes->items[k], "10 11 ");
    }
    return true;
}
