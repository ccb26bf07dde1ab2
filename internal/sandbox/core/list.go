package core

import (
	"cmp"
	"encoding/base64"
	"iter"
	"slices"
	"strconv"
)

const smallPageSize = 2

// Under yields the visible resources under a key, starting after a path.
func (c *Cloud) Under(key, after string) iter.Seq[*Resource] {
	return func(yield func(*Resource) bool) {
		start, found := slices.BinarySearch(c.index[key], after)
		if found {
			start++
		}
		for _, path := range c.index[key][start:] {
			if r := c.items[path]; !c.Hidden(r) && !r.Expired(c.Config.OperationTTL) && !yield(r) {
				return
			}
		}
	}
}

// A Pager cuts a list into pages. Its token is the last path served, so that changes between pages skip nothing.
type Pager struct {
	After        string // the last path served
	size, served int
	more         bool
}

// Pager reads the paging parameters. A page size over largest is refused if strict, and otherwise lowered.
func (c *Call) Pager(largest int, strict bool) (*Pager, error) {
	param := "maxResults"
	if c.Method.Query()["pageSize"].Type != "" {
		param = "pageSize"
	}
	size, _ := strconv.Atoi(c.Query.Get(param)) // parse has checked it.
	if size < 0 || size > largest && strict {
		return nil, BadRequest("invalid", "Invalid value for field '%s': '%d'. Must be between 0 and %d.", param, size, largest)
	}
	after, err := base64.RawURLEncoding.DecodeString(c.Query.Get("pageToken"))
	if err != nil {
		return nil, BadRequest("invalid", "Invalid value for field 'pageToken': '%s'.", c.Query.Get("pageToken"))
	}
	if c.cloud.behaviors[SmallPages] {
		largest = smallPageSize
	}
	return &Pager{size: min(cmp.Or(size, largest), largest), After: string(after)}, nil
}

// Add tells whether the item at that path fits on the page.
func (p *Pager) Add(path string) bool {
	if p.more = p.served == p.size; !p.more {
		p.served++
		p.After = path
	}
	return !p.more
}

// Finish adds the token of the next page, if there is one.
func (p *Pager) Finish(answer Object) Object {
	if p.more {
		answer["nextPageToken"] = base64.RawURLEncoding.EncodeToString([]byte(p.After))
	}
	return answer
}
