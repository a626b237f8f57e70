package dev.dewpoint.learn.model;

import dev.dewpoint.base.io.MemoryLimits;
import dev.dewpoint.base.io.TempFolders;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.bytedeco.javacpp.FloatPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Matrix products on ND4J. Owns the native memory of one model, which it frees on closing. */
public final class Blas implements AutoCloseable {
    private static final String CACHE_SETTING = "org.bytedeco.javacpp.cachedir";

    static {
        // JavaCPP's guard counts the whole process, heap included, against the heap's limit. This class counts instead.
        System.setProperty("org.bytedeco.javacpp.maxbytes", "0");
        System.setProperty("org.bytedeco.javacpp.maxphysicalbytes", "0");
        // JavaCPP would keep ND4J's libraries in the home folder even where they cannot be run from there.
        Path usual = Path.of(System.getProperty("user.home"), ".javacpp", "cache");
        TempFolders.forCode(usual)
                .map(folder ->
                        folder.equals(usual) ? usual : folder.resolve(".javacpp-" + System.getProperty("user.name")))
                .ifPresent(folder -> System.getProperties().putIfAbsent(CACHE_SETTING, folder.toString()));
        try {
            Nd4j.getBackend();
        } catch (LinkageError e) {
            throw TempFolders.unfitForCode(Path.of(System.getProperty(CACHE_SETTING, usual.toString())), "ND4J");
        }
    }

    /** Of all models together. */
    private static final AtomicLong BYTES = new AtomicLong();

    private final Set<INDArray> owned = Collections.newSetFromMap(new IdentityHashMap<>());

    /** A row-major matrix, which BLAS sees as its column-major transpose. */
    public record Matrix(INDArray array, FloatPointer data) {
        Matrix set(float[] values) {
            data.put(values, 0, values.length);
            return this;
        }

        float[] get(float[] into) {
            data.get(into, 0, into.length);
            return into;
        }

        /** Becomes {@code left x right}, either of which may be transposed first. */
        public Matrix multiply(Matrix left, boolean transposeLeft, Matrix right, boolean transposeRight) {
            Nd4j.gemm(right.array(), left.array(), array, transposeRight, transposeLeft, 1, 0);
            return this;
        }
    }

    public Matrix matrix(int rows, int columns) {
        long size = (long) Float.BYTES * rows * columns;
        if (BYTES.get() + size > MemoryLimits.nd4jBytes()) {
            throw MemoryLimits.outgrown("the model");
        }
        BYTES.addAndGet(size);
        INDArray array = Nd4j.create(DataType.FLOAT, new long[] {columns, rows}, 'f');
        owned.add(array);
        return new Matrix(array, new FloatPointer(array.data().addressPointer()).capacity(array.length()));
    }

    @Override
    public void close() {
        List.copyOf(owned).forEach(this::free);
    }

    void free(Matrix matrix) {
        free(matrix.array());
    }

    private void free(INDArray array) {
        owned.remove(array);
        BYTES.addAndGet(-Float.BYTES * array.length());
        array.close();
    }
}
