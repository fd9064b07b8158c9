/* Users' labels as text that is safe to show. */
#ifndef PITH_PROFILE_NAME_H
#define PITH_PROFILE_NAME_H

/* Valid UTF-8 with no control character. */
typedef struct pith_name {
    char text[256];
} pith_name;

/* Any other byte is shown in hexadecimal, as in <1b>. What does not fit is cut between characters, and ends
 * with "...". */
pith_name pith_name_of(const char *text);

#endif
