#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/unions_contents.hpp>
#include <serrate/reference/unions_contents.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "unions_contents",
    {
        SERRATE_ENTRY("UnionArray_validity", union_array::validity, SERRATE_OFFSET_TYPES,
                      "tags index length contents content_sizes", Error::tag_negative,
                      Error::index_negative, Error::tag_beyond_contents,
                      Error::index_beyond_tagged_content),
        SERRATE_ENTRY("UnionArray_project", union_array::project, SERRATE_OFFSET_TYPES,
                      "count carry tags index length wanted"),
        SERRATE_ENTRY("UnionArray_simplify_one", union_array::simplify_one, SERRATE_TAG_AND_INDEX,
                      "new_tags new_index tags index new_tag wanted length base",
                      Error::tag_overflow),
        SERRATE_ENTRY("UnionArray_simplify", union_array::simplify, SERRATE_TAG_AND_TWO_INDICES,
                      "new_tags new_index outer_tags outer_index inner_tags inner_index new_tag "
                      "inner_wanted outer_wanted length base",
                      Error::tag_overflow),
        SERRATE_ENTRY("UnionArray_flatten_length", union_array::flatten_length,
                      SERRATE_OFFSET_TYPES, "total tags index length content_offsets"),
        SERRATE_ENTRY("UnionArray_flatten_combine", union_array::flatten_combine,
                      SERRATE_OFFSET_TYPES,
                      "new_tags new_index offsets tags index length content_offsets"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
