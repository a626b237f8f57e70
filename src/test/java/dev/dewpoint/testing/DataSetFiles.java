package dev.dewpoint.testing;

import java.util.Map;

/** One tiny graph, in the layouts of OGB and of DGL, by file name. */
public final class DataSetFiles {
    public static final Map<String, String> OGB = Map.of(
            "raw/num-node-dict.csv", "author,paper\n2,3\n",
            "raw/triplet-type-list.csv", "author,writes,paper\n",
            "raw/relations/author___writes___paper/edge.csv", "0,0\n1,2\n1,2\n",
            "raw/node-feat/paper/node-feat.csv", "0.5,0\n-1e-3,2\n0,0\n",
            "raw/node-label/paper/node-label.csv", "1\n0\n2\n",
            "split/time/paper/train.csv", "2\n",
            "split/time/paper/valid.csv", "0\n",
            "split/time/paper/test.csv", "1\n");

    public static final Map<String, String> DGL = Map.of(
            "meta.yaml", """
                    dataset_name: tiny
                    edge_data:
                    - file_name: writes.csv
                      etype: [author, writes, paper]
                    node_data:
                    - {file_name: authors.csv, ntype: author, node_id_field: name}
                    - {file_name: papers.csv, ntype: paper}
                    """,
            "authors.csv", "name\na\nb\n",
            "papers.csv", """
                    node_id,label,train_mask,val_mask,test_mask,feat
                    7,1,False,True,False,"0.5, 0"
                    8,0,False,False,True,"[-1e-3, 2]"
                    9,2,True,False,False,"0, 0"
                    """,
            "writes.csv", "src_id,dst_id,weight\na,7,1\nb,9,1\nb,9,1\n");

    private DataSetFiles() {}
}
