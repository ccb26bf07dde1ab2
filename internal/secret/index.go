package secret

import "strings"

// index finds which of many texts start at a position. It is a radix tree, and
// not an Aho-Corasick automaton, because texts keep arriving between searches.
type index struct {
	root    node
	longest int
	// starts has a bit set for the first four bytes of each text, so that a
	// search skips most positions without touching the tree.
	starts *[1 << (startBits - 6)]uint64
}

const startBits = 18

type node struct {
	label    string
	ends     bool
	firsts   string // the first byte of each child's label
	children []*node
}

func startHash(window uint32) uint32 { return window * 2654435761 >> (32 - startBits) }

func (x *index) insert(text string) {
	x.longest = max(x.longest, len(text))
	if len(text) >= minEmbedded {
		if x.starts == nil {
			x.starts = new([1 << (startBits - 6)]uint64)
		}
		hash := startHash(uint32(text[0])<<24 | uint32(text[1])<<16 | uint32(text[2])<<8 | uint32(text[3]))
		x.starts[hash/64] |= 1 << (hash % 64)
	}
	at := &x.root
	for text != "" {
		i := strings.IndexByte(at.firsts, text[0])
		if i < 0 {
			at.firsts += text[:1]
			at.children = append(at.children, &node{label: text, ends: true})
			return
		}
		child, shared := at.children[i], 0
		for shared < min(len(text), len(child.label)) && text[shared] == child.label[shared] {
			shared++
		}
		if shared < len(child.label) {
			fork := &node{label: child.label[:shared], firsts: child.label[shared : shared+1], children: []*node{child}}
			child.label = child.label[shared:]
			at.children[i], child = fork, fork
		}
		at, text = child, text[shared:]
	}
	at.ends = true
}

// at calls found with the end of each indexed text that starts at text[start],
// shortest first.
func (x *index) at(text string, start int, found func(end int)) {
	for at, end := &x.root, start; end < len(text); {
		i := strings.IndexByte(at.firsts, text[end])
		if i < 0 || !strings.HasPrefix(text[end:], at.children[i].label) {
			return
		}
		at = at.children[i]
		end += len(at.label)
		if at.ends {
			found(end)
		}
	}
}

// search calls found for each occurrence of an indexed text of four bytes or more.
func (x *index) search(text string, found func(start, end int)) {
	if x.starts == nil {
		return
	}
	var window uint32
	for i := range len(text) {
		window = window<<8 | uint32(text[i])
		if hash := startHash(window); x.starts[hash/64]&(1<<(hash%64)) != 0 && i >= minEmbedded-1 {
			start := i - (minEmbedded - 1)
			x.at(text, start, func(end int) { found(start, end) })
		}
	}
}

// around returns an indexed text whose occurrence covers text[start:end]: that
// very text if it is indexed.
func (x *index) around(text string, start, end int) (cover string) {
	for from := start; from >= max(0, end-x.longest) && cover == ""; from-- {
		x.at(text, from, func(to int) {
			if to >= end && cover == "" {
				cover = text[from:to]
			}
		})
	}
	return cover
}
