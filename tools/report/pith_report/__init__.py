"""The page, slides and figures of `pith report`.

results    the files' contents as typed records
study      which runs are shown, and which are set against each other
sections/  sentences, tables and charts, computed from a study
drawing/   charts on a canvas; knows nothing of results
page, slides, main
"""
