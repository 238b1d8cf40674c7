"""The sizes past which input is refused. All are far above real use."""

ARTICLE_CHARACTERS = 1_000_000
LINE_BYTES = 16 * 2**20  # one record of a corpus file
DECOMPRESSED_BYTES = 64 * 2**30  # a streamed file; Newsroom's training file is a tenth of this
WHOLE_FILE_BYTES = 2 * 2**30  # a file that has to be held in memory to be read
BEAM = 256
OUTPUT_TOKENS = 1_000
SOURCE_TOKENS = 20_000  # that a model may be asked to read
