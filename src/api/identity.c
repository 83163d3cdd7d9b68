/* Tells Tutti from stock, so that `tutti run` starts a program that has Tutti linked in. */
#include <H5public.h>

H5_DLL const char tutti_inside = 1;
