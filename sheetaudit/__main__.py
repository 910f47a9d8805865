from sheetaudit.cli import main

main()
