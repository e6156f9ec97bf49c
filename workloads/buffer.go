package workloads

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"clsim/internal/catalog"
	"clsim/internal/datafile"
	"clsim/internal/nearest"
	"clsim/internal/scalar"
	"clsim/internal/units"
	"clsim/internal/yamlfile"
	"clsim/mem"
)

const maxBufferBytes = 64 << 30

// The values of init that are not numbers.
const (
	initIota   = "iota"
	initRandom = "random"
)

// Size is the buffer's bytes.
func (b *Buffer) Size() mem.Bytes { return mem.Bytes(b.scalars()) * mem.Bytes(b.element.Size) }

func (b *Buffer) scalars() int { return b.Count * b.lanes }

func (r *reader) buffer(n *yamlfile.Node) Buffer {
	keys := r.fields(n, "type", "count", "init", "max", "seed", "values", "file", "bank", "start")
	b := Buffer{Name: n.Key, at: n}
	if r.bufferType(&b, r.require(n, keys, "type")); r.err != nil {
		return b
	}
	b.Contents = r.contents(keys, b.element)
	r.bufferCount(&b, keys)
	r.bufferStart(&b, keys)
	return b
}

// bufferStart reads what the buffer holds beyond its Contents, and where it is.
func (r *reader) bufferStart(b *Buffer, keys fields) {
	r.bufferInit(b, keys)
	if keys["bank"] != nil {
		b.Bank, b.bankAt = new(r.integer(keys["bank"], 0)), keys["bank"]
	}
	b.OnHost = r.choice(keys["start"], "device", "host") == "host"
}

func (r *reader) bufferType(b *Buffer, n *yamlfile.Node) {
	b.Type = yamlfile.Fold(r.text(n))
	name := strings.TrimRight(b.Type, "0123456789")
	lanes := b.Type[len(name):]
	element, known := scalar.Named(name)
	switch {
	case !r.ok(n):
	case known && slices.Contains([]string{"", "2", "4", "8", "16"}, lanes):
		b.element = element
		b.lanes, _ = strconv.Atoi(cmp.Or(lanes, "1"))
	case known && lanes == "3":
		r.fail(n, "in memory a %s is a %s4; use that type", b.Type, name)
	default:
		var names []string
		for _, t := range scalar.Types() {
			names = append(names, t.Name)
		}
		r.fail(n, "%.40q is not a type of OpenCL; %s", b.Type, nearest.Hint(b.Type, names))
	}
}

func (r *reader) bufferCount(b *Buffer, keys fields) {
	given, count := b.scalarsGiven(), keys["count"]
	b.Count = r.integer(count, 1)
	switch {
	case count == nil && given == 0:
		r.require(b.at, keys, "count")
	case count == nil && given%b.lanes != 0:
		r.fail(b.Contents.at, "%d numbers are not a whole number of %s", given, b.Type)
	case count == nil:
		b.Count = given / b.lanes
	}
	if b.Count > maxBufferBytes/b.element.Size/b.lanes {
		r.fail(cmp.Or(count, b.at), "%d elements of %s are more than the limit of %s for a buffer", b.Count, b.Type, units.FormatSize(maxBufferBytes))
	}
	r.checkGiven(b, keys)
}

func (r *reader) checkGiven(b *Buffer, keys fields) {
	switch given := b.scalarsGiven(); {
	case b.Image != nil && (given > b.scalars() || b.File != nil && given < b.scalars() && keys["init"] == nil):
		r.fail(b.Contents.at, "there are %d numbers, but the image's size and order make %d", given, b.scalars())
	case given > b.scalars():
		r.fail(b.Contents.at, "there are %d numbers, but count makes room for %d", given, b.scalars())
	case b.File != nil && given < b.scalars() && keys["init"] == nil:
		r.fail(b.Contents.at, "the file has %d numbers, but count asks for %d; leave out count, or give init for the rest", given, b.scalars())
	}
}

func (r *reader) bufferInit(b *Buffer, keys fields) {
	n := keys["init"]
	if b.Init = yamlfile.Fold(r.text(n)); b.Init != initIota && b.Init != initRandom {
		if identifier.MatchString(b.Init) {
			if _, err := r.scope.Number(n.Text); err != nil {
				words := append([]string{initIota, initRandom}, r.scope.Names...)
				r.fail(n, "%q is not a number, iota or random; %s", b.Init, nearest.Hint(b.Init, words))
			}
		}
		value := r.number(n)
		b.Init, b.filler = value.String(), r.encode(n, value, b.element)
	}
	if needsRandom := cmp.Or(keys["max"], keys["seed"]); needsRandom != nil && n == nil {
		r.fail(needsRandom, "this is for random contents; add init: random")
	}
	b.Seed = int64(r.integer(keys["seed"], 0))
	if n := keys["max"]; n != nil {
		b.Max = new(r.randomBound(n, b.element))
	}
}

func (r *reader) encode(n *yamlfile.Node, value Number, t scalar.Type) uint64 {
	bits, err := t.Encode(value)
	r.place(n, err)
	return bits
}

func (r *reader) randomBound(n *yamlfile.Node, t scalar.Type) Number {
	if t.Kind != scalar.Floating {
		bound := r.integer(n, 1)
		if uint64(bound-1) > t.Max() {
			r.fail(n, "%d is beyond %s, whose greatest value is %d", bound, t.Name, t.Max())
		}
		return scalar.Int(int64(bound))
	}
	bound := r.number(n)
	if f := bound.Float64(); f <= 0 || math.IsInf(f, 0) || math.IsNaN(f) {
		r.fail(n, "%s must be finite and above 0", describe(n, bound))
	}
	r.encode(n, bound, t)
	return bound
}

// contents reads the keys values and file.
func (r *reader) contents(keys fields, t scalar.Type) Contents {
	r.exclusive(keys, "values", "file")
	c := Contents{at: cmp.Or(keys["values"], keys["file"])}
	for _, row := range r.list(keys["values"]) {
		items := []*yamlfile.Node{row}
		if row.Kind == yamlfile.List {
			items = row.Children
		}
		for _, n := range items {
			value := r.number(n)
			r.encode(n, value, t)
			c.Values = append(c.Values, value)
		}
	}
	if name := r.text(keys["file"]); r.ok(keys["file"]) {
		data, err := datafile.Open(catalog.Resolve(r.dir, name), t, maxBufferBytes)
		r.place(c.at, err)
		r.w.dataPaths = append(r.w.dataPaths, catalog.Resolve(r.dir, name))
		c.data, c.File = data, &File{recordedName(name), data.SHA256}
	}
	return c
}

func (c *Contents) scalarsGiven() int {
	if c.data != nil {
		return c.data.Count
	}
	return len(c.Values)
}

// store puts the contents at the start of data.
func (c *Contents) store(data []byte, t scalar.Type) error {
	var err error
	if c.data != nil {
		err = c.data.Read(data)
	}
	for i, value := range c.Values {
		err = cmp.Or(err, t.Put(data, i, value))
	}
	if err != nil {
		return c.at.Errorf("%w", err)
	}
	return nil
}
