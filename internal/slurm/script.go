package slurm

import (
	"io"
	"path/filepath"
	"strings"

	"clsim/internal/shell"
)

func writeScript(command []string) func(io.Writer) error {
	script := "#!/bin/sh\nexec"
	for _, word := range command {
		script += " " + shell.Quote(word)
	}
	return func(w io.Writer) error {
		_, err := io.WriteString(w, script+` "${SLURM_ARRAY_TASK_ID:-0}"`+"\n")
		return err
	}
}

// logPattern names each task's log after its job id. Slurm expands a % anywhere in the path, and
// drops a backslash and then expands nothing, so under such a folder the tasks' output is dropped.
func logPattern(dir string) string {
	if strings.Contains(dir, `\`) {
		return "/dev/null"
	}
	return filepath.Join(strings.ReplaceAll(dir, "%", "%%"), "%j.log")
}
