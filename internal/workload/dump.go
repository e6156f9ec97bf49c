package workload

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clsim/internal/atomicfile"
	"clsim/internal/datafile"
)

// Dump writes the buffers and the io channels' outputs to files in dir, sparing the data files.
func (o *Outcome) Dump(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var errs []error
	written := map[string][]string{} // by name in lower case: macOS and Windows take such names for one file
	write := func(name string, contents func(io.Writer) error) {
		switch path, folded := filepath.Join(dir, name), strings.ToLower(name); {
		case isOneOf(path, o.workload.dataPaths):
			errs = append(errs, fmt.Errorf("%s is one of the workload's data files, so it was left as it is; dump to another folder", path))
		case isOneOf(path, written[folded]):
			errs = append(errs, fmt.Errorf("%s was not written: this folder ignores letter case, and has %s; rename one", path, written[folded][0]))
		default:
			errs, written[folded] = append(errs, atomicfile.Write(path, contents)), append(written[folded], path)
		}
	}
	for _, b := range o.workload.Buffers {
		write(fileName(b.Name)+".npy", func(w io.Writer) error { return datafile.WriteNPY(w, b.element, b.lanes, o.Bytes(b.Name)) })
	}
	for _, out := range o.outputs {
		write(fileName(out.channel)+".bin", func(w io.Writer) error {
			_, err := w.Write(out.data)
			return err
		})
	}
	return errors.Join(errs...)
}

func isOneOf(path string, others []string) bool {
	target, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(others, func(other string) bool {
		info, err := os.Stat(other)
		return err == nil && os.SameFile(info, target)
	})
}

// fileName writes as %XX whatever could lead out of the folder or is not allowed in a file's name.
func fileName(name string) string {
	var out strings.Builder
	for _, r := range name {
		if r < ' ' || strings.ContainsRune(`%/\:*?"<>|`, r) {
			fmt.Fprintf(&out, "%%%02X", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
