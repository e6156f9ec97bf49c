package workloads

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

// Dump writes each buffer's final contents as dir/NAME.npy and each io channel's output as
// dir/NAME.bin, and makes dir if need be. It leaves out, and reports, any that would replace one of
// the workload's data files.
func (o *Outcome) Dump(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var errs []error
	write := func(name string, contents func(io.Writer) error) {
		if path := filepath.Join(dir, name); o.workload.reads(path) {
			errs = append(errs, fmt.Errorf("%s is one of the workload's data files, so it was left as it is; dump to another folder", path))
		} else {
			errs = append(errs, atomicfile.Write(path, contents))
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

func (w *Workload) reads(path string) bool {
	target, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(w.dataPaths, func(own string) bool {
		info, err := os.Stat(own)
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
