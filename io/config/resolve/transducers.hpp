#pragma once

#include "io/config/resolve/resolve.hpp"

// Each gives a source for every element, driven like `pattern`; or none, after reporting why.
namespace undula {

std::vector<Source> elements_of(const Resolution& resolution, const Cursor& at, const PistonConfig& given,
                                Source pattern);
std::vector<Source> elements_of(const Resolution& resolution, const Cursor& at, const BowlConfig& given,
                                Source pattern);
std::vector<Source> elements_of(const Resolution& resolution, const Cursor& at, const ArrayConfig& given,
                                Source pattern);

}  // namespace undula
