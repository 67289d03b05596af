#ifndef STATIONS_DIGITS_H
#define STATIONS_DIGITS_H

enum { LONGEST_NUMBER = 32 };

/* Writes what printf's %.9g does, several times as fast, and returns the end. It may use LONGEST_NUMBER bytes. */
char *digits_nine(char *out, double value);

#endif
