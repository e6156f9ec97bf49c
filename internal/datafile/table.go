package datafile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"clsim/internal/lazy"
	"clsim/internal/scalar"
)

const maxTextBytes = 256 << 20

type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }

// A table is being read, row by row, into elements.
type table struct {
	into scalar.Type
	data []byte
	// decimalComma says that some number can only be read with its comma as the point.
	decimalComma bool
	header       []string // the last row of words above the numbers
	width        int      // of the first row of numbers
	short        bool     // the latest row was narrower, which only the last may be
}

// parseTable reads every number of a CSV file, row by row. It passes over blank lines, comments,
// and the rows without a number at the top.
func parseTable(text string, t scalar.Type) ([]byte, error) {
	if err := findLostCell(text); err != nil {
		return nil, err
	}
	separator := findSeparator(text)
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.Comment, r.FieldsPerRecord = separator, '#', -1
	r.LazyQuotes, r.ReuseRecord, r.TrimLeadingSpace = true, true, separator != '\t'
	tab := table{into: t, decimalComma: hasDecimalComma(text, separator)}
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return tab.data, nil
		}
		if err != nil {
			return nil, err
		}
		if err := tab.addRow(cells); err != nil {
			line, _ := r.FieldPos(0)
			return nil, &lineError{line, err}
		}
	}
}

// lostCell is a spreadsheet's error value or an empty cell where it would pass for a comment or a blank line.
var lostCell = lazy.Regexp(`^[ \t"]*#(N/A|[A-Z/0]+[!?])|^""\s*$`)

func findLostCell(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.ContainsAny(line, `#"`) && lostCell().MatchString(line) {
			return &lineError{number, fmt.Errorf("%.40s is not a number", strings.TrimSpace(lostCell().FindString(line)))}
		}
	}
	return nil
}

var (
	quoted     = lazy.Regexp(`"[^"]*"`)
	numberLine = lazy.Regexp(`(?mi)^[ \t",;|]*[+-]?(\.?\d|nan\b|inf\b)([^\pL\n]|[enaif])*$`)
	// Both leave out 1,234, whose comma may group thousands.
	bareDecimalComma   = lazy.Regexp(`\d,(\d\d?|\d{4,})(\D|$)|(^|\D)(0|\d{4,}),\d`)
	quotedDecimalComma = lazy.Regexp(`"[+-]?(\d+,(\d\d?|\d{4,})|(0|\d{4,}),\d+)([eE][+-]?\d+)?"`)
	groupedThousands   = lazy.Regexp(`^[+-]?[1-9]\d{0,2}(,\d{3})+\.\d*$`)
)

// findSeparator goes by the first line of numbers.
func findSeparator(text string) rune {
	at := numberLine().FindStringIndex(text)
	if at == nil {
		return ','
	}
	line := strings.TrimSpace(quoted().ReplaceAllString(text[at[0]:at[1]], "0"))
	for _, separator := range ";\t|," {
		// A tab beside a comma only pads it.
		if strings.ContainsRune(line, separator) && (separator != '\t' || !strings.Contains(line, ",\t")) {
			return separator
		}
	}
	if strings.Contains(line, " ") {
		return ' '
	}
	return ','
}

func hasDecimalComma(text string, separator rune) bool {
	at := numberLine().FindStringIndex(text)
	if at == nil || !strings.Contains(text, ",") {
		return false
	}
	if separator == ',' {
		return strings.Contains(text, `"`) && quotedDecimalComma().MatchString(text[at[0]:])
	}
	return bareDecimalComma().MatchString(text[at[0]:])
}

func (t *table) addRow(cells []string) error {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	// A separator may end each row, but not in place of a cell that the header names.
	named := len(cells) == len(t.header) && cells[len(cells)-1] == "" && slices.ContainsFunc(cells, numeric().MatchString)
	for !named && len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 || strings.HasPrefix(cells[0], "#") {
		return nil
	}
	if t.width == 0 && t.isHeader(cells) {
		t.header = slices.Clone(cells)
		return nil
	}
	if err := t.checkWidth(len(cells)); err != nil {
		return err
	}
	if t.hasIndex() {
		cells = cells[1:]
	}
	for _, cell := range cells {
		value, err := t.number(cell)
		if err != nil {
			return err
		}
		t.data = append(t.data, make([]byte, t.into.Size)...)
		if err := t.into.Put(t.data, len(t.data)/t.into.Size-1, value); err != nil {
			return err
		}
	}
	return nil
}

var (
	numeric = lazy.Regexp(`(?i)^[^\pL\pN]*(\pN[^ ]*|nan|inf|infinity)$`)
	decimal = lazy.Regexp(`(^| )[+-]?\d*\.\d+( |$)`)
	missing = lazy.Regexp(`(?i)^(n/?a|null|none|true|false|-|\?)$`)
)

// isHeader tells words from numbers, and from a damaged first row, which must not be dropped unseen.
func (t *table) isHeader(cells []string) bool {
	numbered := len(cells) > 1 && cells[0] == "" // as pandas names columns after an index
	for i := 1; numbered && i < len(cells); i++ {
		numbered = cells[i] == strconv.Itoa(i-1)
	}
	return numbered || !slices.ContainsFunc(cells, func(cell string) bool {
		return numeric().MatchString(cell) || missing().MatchString(cell)
	})
}

// hasIndex reports whether the first column is the row labels that pandas and R write, under no name.
func (t *table) hasIndex() bool { return len(t.header) > 1 && t.header[0] == "" }

func (t *table) checkWidth(width int) error {
	const hint = "if a comma is a decimal point or groups thousands, write the numbers without it"
	switch {
	case t.width == 0 && len(t.header) == 1 && width == 2 && !strings.ContainsAny(t.header[0], " ="):
		return fmt.Errorf("the row has 2 cells under a header of 1; %s", hint)
	case t.width == 0 && len(t.header) == width && slices.ContainsFunc(t.header, decimal().MatchString):
		return fmt.Errorf("the row before this one, %.40q, is part words and part number; if it is a title, start it with #",
			strings.Join(t.header, ","))
	case t.width == 0:
		t.width = width
	case t.short:
		return fmt.Errorf("the row before this one has fewer cells than the first row's %d; %s", t.width, hint)
	case width > t.width:
		return fmt.Errorf("the row has %d cells, but the first has %d; %s", width, t.width, hint)
	}
	t.short = width < t.width
	if t.short && len(t.header) == t.width {
		return fmt.Errorf("the row fills only %d of the header's %d columns", width, t.width)
	}
	return nil
}

func (t *table) number(cell string) (scalar.Value, error) {
	text := cell
	switch {
	case cell == "":
		return scalar.Value{}, errors.New("a cell is empty; give it a number")
	case t.decimalComma && strings.Contains(cell, "."):
		return scalar.Value{}, fmt.Errorf("%.40q has a point, but other numbers have a decimal comma; use one of them and do not group thousands", cell)
	case t.decimalComma:
		text = strings.Replace(cell, ",", ".", 1)
	case !strings.Contains(cell, ","):
	case groupedThousands().MatchString(cell):
		text = strings.ReplaceAll(cell, ",", "")
	default:
		return scalar.Value{}, fmt.Errorf("the comma in %.40q could be a decimal point or group thousands; write the number without it", cell)
	}
	if value, ok := parseCell(strings.ReplaceAll(text, "−", "-")); ok {
		return value, nil
	}
	return scalar.Value{}, fmt.Errorf("%.40q is not a number", cell)
}

func parseCell(text string) (scalar.Value, bool) {
	base := 10
	if strings.ContainsAny(text, "xX") {
		base = 0
	}
	if !strings.Contains(text, ".") {
		if i, err := strconv.ParseInt(text, base, 64); err == nil {
			return scalar.Int(i), true
		}
		if u, err := strconv.ParseUint(text, base, 64); err == nil {
			return scalar.Uint(u), true
		}
	}
	if strings.EqualFold(text, "-nan") { // as C prints some
		text = "nan"
	}
	f, err := strconv.ParseFloat(text, 64)
	return scalar.Float(f), err == nil
}
