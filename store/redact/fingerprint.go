package redact

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
)

// A fingerprint finds one exact text without storing it. A rolling hash picks the places to try,
// and only 16 bits of it are kept, so that the text cannot be recovered.
type fingerprint struct {
	length    int
	rolled    uint16
	salt, sum []byte
}

const (
	rollingBase       = 0x9e3779b1
	fingerprintFormat = "%d %d %x %x"
)

func newFingerprint(text string) fingerprint {
	f := fingerprint{length: len(text), salt: []byte(rand.Text())}
	var hash uint32
	for i := range len(text) {
		hash = (hash + uint32(text[i])) * rollingBase
	}
	f.rolled, f.sum = uint16(hash>>16), f.digest(text)
	return f
}

func (f fingerprint) String() string {
	return fmt.Sprintf(fingerprintFormat, f.length, f.rolled, f.salt, f.sum)
}

func parseFingerprint(stored string) (f fingerprint, err error) {
	if _, err := fmt.Sscanf(stored, fingerprintFormat, &f.length, &f.rolled, &f.salt, &f.sum); err != nil || f.length < 1 {
		return f, fmt.Errorf("the fingerprint %q is damaged", stored)
	}
	return f, nil
}

func (f fingerprint) digest(text string) []byte {
	sum := sha256.Sum256([]byte(string(f.salt) + text))
	return sum[:]
}

func (f fingerprint) find(found []span, line string) []span {
	if len(line) < f.length {
		return found
	}
	// leaving is the weight of the byte that drops out of the window.
	hash, leaving := uint32(0), uint32(1)
	for i := range len(line) {
		if i < f.length {
			leaving *= rollingBase
		} else {
			hash -= leaving * uint32(line[i-f.length])
		}
		hash = (hash + uint32(line[i])) * rollingBase
		if window := (span{i + 1 - f.length, i + 1}); uint16(hash>>16) == f.rolled && window.start >= 0 && bytes.Equal(f.digest(window.in(line)), f.sum) {
			found = append(found, window)
		}
	}
	return found
}
