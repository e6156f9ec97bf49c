package workloads

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"clsim/internal/atomicfile"
	"clsim/internal/datafile"
)

// Dump writes each buffer's final contents as dir/NAME.npy, and makes dir if need be.
func (o *Outcome) Dump(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, b := range o.workload.Buffers {
		err := atomicfile.Write(filepath.Join(dir, fileName(b.Name)+".npy"), func(w io.Writer) error {
			return datafile.WriteNPY(w, b.element, b.lanes, o.Bytes(b.Name))
		})
		if err != nil {
			return err
		}
	}
	return nil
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
