// Package capture writes what a host program did as a workload. A nil Recorder does nothing.
package capture

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"clsim/host"
	"clsim/internal/session"
)

// What a capture's folder holds.
const (
	workloadFile = "workload.yaml"
	dataFolder   = "data"
	sourceFolder = "source"
)

// A Recorder follows one machine. Data is written as it comes, and the rest at Close.
type Recorder struct {
	dir, program string
	err          error // the first

	buffers []*Buffer
	pipes   []host.PipeSpec
	layout  []string // buffers and pipes, as they took memory
	steps   []*Step
	queues  map[string][]*lane
	lanes   int
	files   map[[sha256.Size]byte]string
	named   map[string]int
}

// A Buffer is a whole allocation.
type Buffer struct {
	Name   string
	Size   int
	OnHost bool
	Bank   *int

	file    string
	element element
}

// A Span is some of a buffer's bytes.
type Span struct {
	Buffer       *Buffer
	Offset, Size int
}

// Check makes the folder, and says why a capture could not go there. Nothing is ever replaced.
func Check(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("--capture: %w", err)
	}
	for _, name := range []string{workloadFile, dataFolder, sourceFolder} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("--capture: %s exists; remove the earlier capture, or name another folder", filepath.Join(dir, name))
		}
	}
	probe, err := os.MkdirTemp(dir, "")
	if err != nil {
		return fmt.Errorf("--capture: %w", err)
	}
	return os.Remove(probe)
}

// New starts a capture in a folder that has passed Check. Each further process gets a numbered folder in it.
func New(dir, program string) (*Recorder, error) {
	r := &Recorder{dir: dir, program: program, queues: map[string][]*lane{}, files: map[[sha256.Size]byte]string{}, named: map[string]int{}}
	for n := 2; ; n++ {
		err := os.MkdirAll(r.dir, 0o777)
		if err == nil {
			err = os.Mkdir(filepath.Join(r.dir, dataFolder), 0o777)
		}
		if !errors.Is(err, fs.ErrExist) {
			return r, err
		}
		r.dir = filepath.Join(dir, fmt.Sprint("process", n))
	}
}

// AddBuffer notes a buffer and its first contents.
func (r *Recorder) AddBuffer(b *Buffer, contents []byte) {
	if r != nil {
		r.buffers, r.layout, b.file = append(r.buffers, b), append(r.layout, b.Name), r.save(b.Name, contents)
	}
}

// AddPipe notes a pipe or a channel as it is made.
func (r *Recorder) AddPipe(spec host.PipeSpec) {
	if r != nil {
		r.pipes, r.layout = append(r.pipes, spec), append(r.layout, spec.Name)
	}
}

// Wrote gives the data of a step that has brought some from the host.
func (r *Recorder) Wrote(s *Step, data []byte) {
	if r != nil {
		s.file, s.given = r.save(s.To.Buffer.Name, data), true
	}
}

// save gives the file that holds the data, once however often it comes. Zeros need none.
func (r *Recorder) save(buffer string, data []byte) string {
	if !slices.ContainsFunc(data, func(b byte) bool { return b != 0 }) {
		return ""
	}
	sum := sha256.Sum256(data)
	if r.files[sum] == "" {
		r.files[sum] = dataFolder + "/" + r.unique(buffer, "-") + ".bin"
		r.write(r.files[sum], data)
	}
	return r.files[sum]
}

// unique numbers a name from its second use on.
func (r *Recorder) unique(name, separator string) string {
	if r.named[name+separator]++; r.named[name+separator] > 1 {
		return fmt.Sprint(name, separator, r.named[name+separator])
	}
	return name
}

func (r *Recorder) write(name string, data []byte) {
	path := filepath.Join(r.dir, name)
	r.err = cmp.Or(r.err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
}

// A Launch is a kernel's step.
type Launch struct {
	host.Launch
	Program *session.Binary
	Args    []Arg

	kernel string // its name in the capture
}

// An Arg has one field set, or none for a null pointer.
type Arg struct {
	Value host.Arg
	Pipe  string
	Span
}
