// Package datafile reads a buffer's contents from .npy, .csv and raw files, and writes .npy files.
// A value that the buffer's type cannot hold is an error; a floating-point type rounds.
package datafile

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"clsim/internal/scalar"
	"clsim/internal/textfile"
	"clsim/internal/units"
)

// A File is a data file that has been measured. A binary one is not held in memory.
type File struct {
	Count  int    // of elements
	SHA256 string // of the file, or of a text file's elements, which do not depend on how it was saved

	path   string
	into   scalar.Type
	layout layout
	parsed []byte // a text file's elements
}

// Open measures a file of at most limit bytes that is to be read as elements of type t.
func Open(path string, t scalar.Type, limit int64) (*File, error) {
	f := &File{path: path, into: t}
	var err error
	switch ext := strings.ToLower(filepath.Ext(path)); ext {
	case ".csv", ".tsv", ".txt":
		err = f.openText()
	case ".npz", ".gz", ".zip", ".xlsx", ".xls", ".mat", ".json", ".parquet":
		err = fmt.Errorf("%s files are not read; save the numbers as .npy, .csv or raw bytes", ext)
	default:
		err = f.openBinary(ext == ".npy", limit)
	}
	if err == nil && f.Count == 0 {
		err = errors.New("the file holds no numbers")
	}
	return f, f.name(err)
}

func (f *File) name(err error) error {
	if at, ok := errors.AsType[*lineError](err); ok {
		return fmt.Errorf("%s:%d: %w", f.path, at.line, at.err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return nil
}

func (f *File) openText() error {
	text, err := textfile.Read(f.path, maxTextBytes)
	if err != nil {
		return err
	}
	f.parsed, err = parseTable(text, f.into)
	sum := sha256.Sum256(f.parsed)
	f.Count, f.SHA256 = len(f.parsed)/f.into.Size, hex.EncodeToString(sum[:])
	return err
}

func (f *File) openBinary(npy bool, limit int64) error {
	file, size, err := textfile.Open(f.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if size > limit {
		return fmt.Errorf("the file is larger than the limit of %s", units.FormatSize(limit))
	}
	hash := sha256.New()
	r := bufio.NewReader(io.TeeReader(io.LimitReader(file, size), hash))
	if start, _ := r.Peek(len(npyMagic)); npy || string(start) == npyMagic {
		f.layout, err = readHeader(r, size)
	} else {
		f.layout, err = rawLayout(f.into, size)
	}
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, r)
	f.Count, f.SHA256 = f.layout.count, hex.EncodeToString(hash.Sum(nil))
	return err
}

func rawLayout(t scalar.Type, size int64) (layout, error) {
	if size%int64(t.Size) != 0 {
		return layout{}, fmt.Errorf("as raw bytes, its %d are not a whole number of %d-byte %s elements; name a text file .csv", size, t.Size, t.Name)
	}
	return layout{element: t, count: int(size) / t.Size}, nil
}

// Read fills the first Count elements of data.
func (f *File) Read(data []byte) error {
	if f.parsed != nil {
		copy(data, f.parsed)
		return nil
	}
	file, _, err := textfile.Open(f.path)
	if err != nil {
		return f.name(err)
	}
	defer func() { _ = file.Close() }()
	return f.name(f.layout.read(io.NewSectionReader(file, f.layout.start, f.layout.bytes()), f.into, data))
}
