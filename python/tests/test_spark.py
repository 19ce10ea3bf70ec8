"""The column functions, on a local cluster whose executors are processes of their own."""

import os
import sys

import judou
import judou.spark
import pyspark
import pytest
from pyspark.sql import SparkSession


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    home = tmp_path_factory.mktemp("spark")
    # A cluster writes its work folders into its home, so it gets one that is made of links.
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(os.path.join(os.path.dirname(pyspark.__file__), name))
    (home / "RELEASE").touch()
    settings = {
        "SPARK_HOME": str(home),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {**settings, "PYSPARK_PYTHON": sys.executable}.items():
            patch.setenv(name, value)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        builder = builder.config("spark.ui.enabled", "false").config(
            "spark.driver.host", "127.0.0.1"
        )
        with builder.getOrCreate() as session:
            yield session


def test_models_and_words_reach_the_workers(spark, tmp_path):
    judou.adapt("zh", tmp_path / "own", words=["云杉科技园"])
    words = judou.spark.segment("zh", model=tmp_path / "own", words=["我在"])
    (tmp_path / "own").unlink()
    rows = [("我在云杉科技园", "비가온다", "學而不思則罔思而不學則殆"), (None, None, None)]
    frame = spark.createDataFrame(
        spark.sparkContext.parallelize(rows, 2), "zh string, ko string, lzh string"
    )
    found = frame.select(words, judou.spark.space("ko"), judou.spark.punctuate(frame.lzh))
    assert [tuple(row) for row in found.collect()] == [
        (["我在", "云杉科技园"], "비가 온다", "學而不思則罔，思而不學則殆。"),
        (None, None, None),
    ]
