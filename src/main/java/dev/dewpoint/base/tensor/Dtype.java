package dev.dewpoint.base.tensor;

/** The element types of safetensors that Dewpoint reads, widest first: written in this order, all stay aligned. */
public enum Dtype {
    I64(8),
    F64(8),
    F32(4),
    I32(4),
    U8(1),
    BOOL(1);

    public final int bytes;

    Dtype(int bytes) {
        this.bytes = bytes;
    }
}
