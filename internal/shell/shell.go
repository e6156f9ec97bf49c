// Package shell keeps text as text on a command line.
package shell

import "strings"

// Quote makes text one word for a POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
