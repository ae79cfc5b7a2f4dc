package opensearch

import (
	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

// query is as much of the query language as is used. One field is set.
type query struct {
	All      *struct{}      `json:"match_all,omitempty"`
	IDs      *ids           `json:"ids,omitempty"`
	Term     *termQuery     `json:"term,omitempty"`
	Terms    *numsQuery     `json:"terms,omitempty"`
	Range    *rangeQuery    `json:"range,omitempty"`
	Bool     *boolQuery     `json:"bool,omitempty"`
	Best     *bestQuery     `json:"dis_max,omitempty"`
	Constant *constantQuery `json:"constant_score,omitempty"`
	Scaled   *scaledQuery   `json:"function_score,omitempty"`
}

type ids struct {
	Values []string `json:"values"`
}

type termQuery struct {
	Terms  *weighted `json:"terms,omitempty"`
	Facets string    `json:"facets,omitempty"`
}

type weighted struct {
	Value string  `json:"value"`
	Boost float64 `json:"boost"`
}

type numsQuery struct {
	Num []store.Num `json:"num"`
}

type rangeQuery struct {
	Created *bounds `json:"created,omitempty"`
	Day     *bounds `json:"day,omitempty"`
}

type bounds struct {
	First *int64 `json:"gte,omitempty"`
	Last  *int64 `json:"lte,omitempty"`
}

type boolQuery struct {
	Must    []query `json:"must,omitempty"`
	Should  []query `json:"should,omitempty"`
	Filter  []query `json:"filter,omitempty"`
	MustNot []query `json:"must_not,omitempty"`
}

type bestQuery struct {
	Queries []query `json:"queries"`
}

type constantQuery struct {
	Filter query   `json:"filter"`
	Boost  float64 `json:"boost"`
}

type scaledQuery struct {
	Query  query  `json:"query"`
	Factor factor `json:"field_value_factor"`
}

type factor struct {
	Field string `json:"field"`
}

var (
	everything  = query{All: &struct{}{}}
	markerQuery = query{IDs: &ids{[]string{markerID}}}
)

func hasTerm(term string, weight float64) query {
	return query{Term: &termQuery{Terms: &weighted{token(term), max(weight, 0)}}}
}

func hasFacet(f engine.Facet) query { return query{Term: &termQuery{Facets: keyword(f)}} }

func among(nums []store.Num) query { return query{Terms: &numsQuery{append([]store.Num{}, nums...)}} }

func createdIn(b bounds) query { return query{Range: &rangeQuery{Created: &b}} }

// anyOf adds up the scores of queries, of which there must be some.
func anyOf(queries ...query) query { return query{Bool: &boolQuery{Should: queries}} }

// where narrows a query to reports that pass filters.
func (q query) where(filters ...query) query {
	return query{Bool: &boolQuery{Must: []query{q}, Filter: filters, MustNot: []query{markerQuery}}}
}

// damped makes long reports score less.
func (q query) damped() query { return query{Scaled: &scaledQuery{q, factor{"damping"}}} }
